import networkx as nx
import numpy as np
import pytest

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer
from skdeepmap.experiments.models.deep import PAPER_NETWORK
from skdeepmap.network.dropout import HashedDropout
from skdeepmap.network.optimizers import OPTIMIZERS
from skdeepmap.network.runtime import keras, tf
from skdeepmap.network.sparse_layer import restrict
from skdeepmap.network.training import Trainer
from tests.helpers import labelled, random_graphs

SIZE = 3


@pytest.fixture(scope="module")
def fitted():
    """The paper's network without dropout, with random weights and biases, and its data."""
    graphs = [*random_graphs(9), labelled(nx.empty_graph(2), [0, 1]), nx.Graph()]
    fields = DeepMapFeaturizer("shortest_path", SIZE).fit_transform(graphs)
    y = np.arange(len(fields)) % 3
    model = DeepMapClassifier(**{**PAPER_NETWORK, "dropout": 0.0, "max_epochs": 1}).fit(fields, y)
    random = np.random.default_rng(0)
    for array in (model.weights_.kernel, *model.weights_.body.values()):
        array[...] = random.normal(0.02, 0.12, array.shape)
    return model, fields, y


def dense_network(model, m):
    """The paper's layers, with the weights of ``model``, and fields of zeros masked."""
    tensor = keras.Input((None, m))
    hidden = keras.layers.Conv1D(32, SIZE, strides=SIZE, activation="relu")(tensor)
    for width in (16, 8):
        hidden = keras.layers.Conv1D(width, 1, activation="relu")(hidden)
    is_real = keras.layers.MaxPool1D(SIZE)(keras.ops.max(tensor, axis=2, keepdims=True)) > 0
    pooled = keras.ops.sum(hidden * keras.ops.cast(is_real, "float32"), axis=1)
    output = keras.layers.Dense(3, "softmax")(keras.layers.Dense(128, "relu")(pooled))
    network = keras.Model(tensor, [output, pooled])
    network.set_weights(as_dense_weights(model.weights_, network))
    return network


def as_conv1d(kernel):
    return np.reshape(kernel, (len(kernel), SIZE, 32)).transpose(1, 0, 2)


def as_dense_weights(weights, network):
    arrays = [as_conv1d(weights.full_kernel()), *weights.body.values()]
    return [a.reshape(w.shape) for a, w in zip(arrays, network.weights, strict=True)]


def gradients(call, variables, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(keras.losses.sparse_categorical_crossentropy(y, call()))
    return tape.gradient(loss, variables)


def test_outputs_equal_conv1d_on_the_dense_tensor(fitted):
    model, fields, _ = fitted
    probabilities, pooled = dense_network(model, fields.shape[2])(fields.toarray())
    assert np.ptp(probabilities[:, 0]) > 0.01
    for X in (fields, fields.toarray()):
        np.testing.assert_allclose(model.predict_proba(X), probabilities, atol=1e-6)
        np.testing.assert_allclose(model.transform(X), pooled, atol=1e-5)


def test_the_keras_models_gradient_equals_conv1ds(fitted):
    model, fields, y = fitted
    dense = dense_network(model, fields.shape[2])
    expected = gradients(lambda: dense(fields.toarray())[0], dense.weights[:2], y)
    variables = [model.model_.first.kernel, model.model_.body.bias]
    kernel, bias = gradients(lambda: model.model_(model.model_inputs(fields)), variables, y)
    assert np.abs(expected[0]).max() > 1e-3
    np.testing.assert_allclose(as_conv1d(kernel), expected[0], atol=1e-6)
    np.testing.assert_allclose(bias, expected[1], atol=1e-6)


def test_padded_training_steps_equal_keras_rmsprop_on_the_dense_network(fitted):
    model, fields, y = fitted
    dense = dense_network(model, fields.shape[2])
    optimizer = keras.optimizers.RMSprop(0.001)
    weights = model.weights_._replace(kernel=model.weights_.kernel.copy())
    trainer = Trainer(model._program(), weights, "rmsprop", 32, 0.0, np.random.default_rng(0))
    batches, targets = model._batches(fields), model._encode_targets(y)
    for rows in (np.arange(4), np.arange(4, 11), np.array([0, 5])):
        next(trainer.epochs(batches, targets, rows, iter([0.001])))
        tensor = fields[rows].toarray()
        slopes = gradients(lambda t=tensor: dense(t)[0], dense.weights, y[rows])
        optimizer.apply(slopes, dense.weights)
    assert np.abs(weights.kernel - model.weights_.kernel).max() > 1e-3
    for ours, theirs in zip(as_dense_weights(trainer.weights(), dense), dense.weights, strict=True):
        np.testing.assert_allclose(ours, theirs.numpy(), atol=2e-5)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_row_wise_updates_equal_keras_on_dense_gradients(name):
    random = np.random.default_rng(0)
    table = random.normal(size=(12, 5)).astype(np.float32)
    variable = keras.Variable(table.copy())
    ours, theirs = OPTIMIZERS[name](table), keras.optimizers.get(name)
    theirs.learning_rate = 0.01
    for _ in range(25):
        rows = random.permutation(12)[:3].astype(np.int32)
        dense = np.zeros_like(table)
        dense[rows] = random.normal(size=(3, 5))
        ours.apply(rows, dense[rows], 0.01)
        theirs.apply([tf.constant(dense)], [variable])
    np.testing.assert_allclose(table, variable.numpy(), atol=1e-5)


def test_dropout_drops_its_share_independently_at_each_call():
    layer = HashedDropout(0.25, name="dropout")
    first, second = (layer(tf.ones((200, 128)), training=True).numpy() for _ in range(2))
    assert np.unique(first).tolist() == [0, pytest.approx(4 / 3)]
    assert (first == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.02
    assert layer(tf.ones((2, 2))).numpy().tolist() == [[1, 1], [1, 1]]


def test_input_dropout_keeps_the_expected_input(fitted):
    model, fields, _ = fitted
    rows, every = model._batches(fields).rows, np.arange(fields.shape[2], dtype=np.int32)
    draws = [restrict(rows, every, 0.75, seed).values for seed in range(200)]
    assert np.mean([len(draw) for draw in draws]) == pytest.approx(len(rows.values) / 4, rel=0.03)
    assert np.mean([draw.sum() for draw in draws]) == pytest.approx(rows.values.sum(), rel=0.03)
