"""Graph neural networks as scikit-learn classifiers, on the training loop that DeepMap uses."""

from skdeepmap.gnn.dcnn import DCNNClassifier
from skdeepmap.gnn.dgcnn import DGCNNClassifier
from skdeepmap.gnn.gin import GINClassifier
from skdeepmap.gnn.message_passing import MessagePassingClassifier
from skdeepmap.gnn.patchy_san import PatchySanClassifier

__all__ = [
    "DCNNClassifier",
    "DGCNNClassifier",
    "GINClassifier",
    "MessagePassingClassifier",
    "PatchySanClassifier",
]
