from threading import Barrier

from threadpoolctl import threadpool_info, threadpool_limits

from skdeepmap.utils.threads import both, one_blas_thread


def blas_threads():
    return sum(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")


def test_both_calls_run_at_once():
    meeting = Barrier(2, timeout=30)
    assert sorted(both(meeting.wait, meeting.wait)) == [0, 1]


def test_the_limit_on_blas_lasts_until_its_last_holder_leaves():
    with threadpool_limits(2, "blas"):
        before = blas_threads()  # not all 2: cvxopt's copy of BLAS has no threads
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() < before
        second.__exit__(None, None, None)
        assert blas_threads() == before
