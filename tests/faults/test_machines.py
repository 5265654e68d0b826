"""Other disks and other systems, through stand-ins."""

import errno
import fnmatch
import os
import signal
import stat
import subprocess
import sys
import threading
import time
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from colloc_tui import atomic, locks
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.formats.golds.judgements import read_judgements
from colloc_tui.locks import Busy, locked
from colloc_tui.store.judgement_log import JudgementLog
from colloc_tui.study.study_file import read_study

fcntl = pytest.importorskip("fcntl")

# A holder that is alive must renew its lease in time, even on a busy machine.
LEASE_SECONDS = 4.0
SHORT_LEASE = 0.2  # for tests that wait for it to run out
HOLDER = """
import fcntl, pathlib, socket, sys
path, code, host = pathlib.Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
def flock(*_):
    raise OSError(code, "no locks")
if code:
    fcntl.flock = flock
if host:
    socket.gethostname = lambda: host
from colloc_tui import locks
locks.LEASE_SECONDS = float(sys.argv[4])
with locks.locked(path, wait=False):
    print("held", flush=True)
    sys.stdin.read()
"""


def failing(code):
    def call(*arguments, **options):
        raise OSError(code, os.strerror(code))

    return call


@pytest.fixture
def lock(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", LEASE_SECONDS)
    return tmp_path / "a.lock"


@pytest.fixture(params=[0, errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def flock_error(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(fcntl, "flock", failing(request.param))
    return request.param


@contextmanager
def holder(path, flock_error, host=""):
    command = [sys.executable, "-c", HOLDER, path, str(flock_error), host, str(locks.LEASE_SECONDS)]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:
        assert process.stdout.readline() == "held\n"
        yield process


def is_free(path):
    try:
        with locked(path, wait=False):
            return True
    except Busy:
        return False


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_lock_excludes_another_process_and_leaves_only_its_file(lock, flock_error):
    with holder(lock, flock_error):
        assert not is_free(lock)
    assert is_free(lock)
    assert names_in(lock.parent) == ["a.lock"]


def test_a_lease_excludes_another_machine(lock, monkeypatch):
    monkeypatch.setattr(fcntl, "flock", failing(errno.ENOSYS))
    with holder(lock, errno.ENOSYS, "node7"):
        assert not is_free(lock)


def test_a_waiting_process_gets_its_turn(lock, flock_error):
    with holder(lock, flock_error) as process:
        threading.Timer(0.1, process.stdin.close).start()
        with locked(lock, wait=True):
            assert process.stdin.closed


@pytest.mark.parametrize(("code", "host"), [(0, ""), (errno.ENOSYS, ""), (errno.ENOSYS, "node7")])
def test_the_lock_of_a_killed_process_is_free(lock, monkeypatch, code, host):
    if code:
        monkeypatch.setattr(fcntl, "flock", failing(code))
    if host:
        monkeypatch.setattr(locks, "LEASE_SECONDS", SHORT_LEASE)
    with holder(lock, code, host) as process:
        assert host or not is_free(lock)
        process.send_signal(signal.SIGKILL)
    assert is_free(lock)
    assert names_in(lock.parent) == ["a.lock"]


def test_a_lease_that_was_never_signed_runs_out(lock, monkeypatch):
    monkeypatch.setattr(fcntl, "flock", failing(errno.ENOSYS))
    monkeypatch.setattr(locks, "LEASE_SECONDS", SHORT_LEASE)
    lock.with_name("a.lock.lease").touch()
    assert is_free(lock)


@pytest.mark.parametrize("flock", [fcntl.flock, fcntl.lockf, failing(errno.ENOSYS)])
def test_a_lock_excludes_threads(lock, monkeypatch, flock):
    monkeypatch.setattr(fcntl, "flock", flock)  # The locks of `lockf` belong to a whole process.
    inside = []

    def enter(number):
        with locked(lock, wait=True):
            inside.append(number)
            time.sleep(0.002)
            inside.append(number)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(enter, range(12)))
        with locked(lock, wait=True):
            assert not threads.submit(is_free, lock).result()
    assert inside[::2] == inside[1::2]


def test_a_lock_file_that_is_removed_under_a_waiter_is_made_anew(lock, monkeypatch):
    real, pending = fcntl.flock, [lock]

    def flock(*arguments):
        while pending:
            pending.pop().unlink()
        real(*arguments)

    monkeypatch.setattr(fcntl, "flock", flock)
    with locked(lock, wait=False), lock.open() as other, pytest.raises(BlockingIOError):
        real(other, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_an_error_under_a_lock_passes_and_frees_it(lock, flock_error):
    with pytest.raises(OSError, match="mine"), locked(lock, wait=False):
        raise OSError(errno.ENOSYS, "mine")
    assert is_free(lock)


def write(path, **options):
    with atomic.writing(path, **options) as file:
        file.write(b"new")
    assert path.read_bytes() == b"new"
    assert names_in(path.parent) == [path.name]


@pytest.mark.parametrize("code", [errno.EINVAL, errno.ENOTSUP])
def test_a_disk_without_fsync_flock_or_chmod(tmp_path, monkeypatch, code):
    (path := tmp_path / "a.tsv").write_text("old")
    monkeypatch.setattr(os, "fsync", failing(code))
    monkeypatch.setattr(fcntl, "flock", failing(errno.ENOLCK))
    monkeypatch.setattr(Path, "chmod", failing(errno.EPERM))
    write(path)
    atomic.sync_folder(tmp_path)
    JudgementLog(log := tmp_path / "log.tsv").append("tea", "hot", True, "list")
    assert read_judgements(log)["node", "collocate", "tp", "queue"].rows() == [
        ("tea", "hot", True, "list")
    ]
    assert names_in(tmp_path) == ["a.tsv", "log.tsv"]


def test_a_failing_disk_is_reported_unless_nothing_is_synced(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.EIO))
    with pytest.raises(InputError, match="cannot be written"):
        write(tmp_path / "a")
    with pytest.raises(OSError, match="Input/output"):
        atomic.sync_folder(tmp_path)
    write(tmp_path / "a", durable=False)


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    write(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_file_that_another_program_has_open(tmp_path, monkeypatch):
    (path := tmp_path / "a").write_text("old")
    monkeypatch.setattr(atomic, "_PAUSES", (0, 0, 0))
    refusals = iter([failing(errno.EACCES)] * 7)
    real = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: next(refusals, real)(*paths))
    with pytest.raises(InputError, match="no other program has it open"):
        write(path)
    assert (path.read_text(), names_in(tmp_path)) == ("old", ["a"])
    write(path)


def test_a_draft_that_cannot_be_removed_hides_no_error(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", failing(errno.EBUSY))
        with pytest.raises(KeyboardInterrupt), atomic.writing(tmp_path / "a"):
            raise KeyboardInterrupt
    assert not (tmp_path / "a").exists()


def test_a_judgement_waits_for_another_writer(tmp_path):
    log = JudgementLog(tmp_path / "log.tsv")
    (tmp_path / "link.tsv").symlink_to("log.tsv")
    other = JudgementLog(tmp_path / "link.tsv")
    with ThreadPoolExecutor(1) as thread, locks.leased(log.path, wait=False):
        appending = thread.submit(other.append, "tea", "hot", True, "list")
        with pytest.raises(TimeoutError):
            appending.result(0.1)
    assert len(read_judgements(log.path)) == 1


def folder_with(folder, *names):
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"node\tcollocate\tf\ntea\tw{number}\t1\n")
    return folder


def found(patterns, base):
    return [path.name for path in open_corpus(patterns, base, format="text").files]


def decomposed(name):
    return unicodedata.normalize("NFD", name)


@pytest.mark.parametrize("pattern", ["c", "c/*", "c/**", "c/**/*"])
def test_what_systems_leave_in_folders_is_no_text(tmp_path, pattern):
    litter = [".DS_Store", "._a.txt", "__MACOSX/._a.txt", "Icon\r", "Thumbs.db", "desktop.ini"]
    litter += ["~$a.txt", "a.txt:Zone.Identifier", "$RECYCLE.BIN/b.txt", ".nfs000000a1f00000003"]
    folder_with(tmp_path / "c", "a.txt", *litter)
    corpus = open_corpus([pattern], tmp_path, format="text")
    assert ([path.name for path in corpus.files], corpus.notes) == (["a.txt"], ())


@pytest.mark.parametrize("pattern", [".", "*.txt"])
def test_a_text_that_is_only_in_icloud_is_refused(tmp_path, pattern):
    with pytest.raises(InputError, match=r"b\.txt: this file is only in iCloud"):
        found([pattern], folder_with(tmp_path, "a.txt", ".b.txt.icloud"))


@pytest.mark.parametrize("stored", [str, decomposed])
@pytest.mark.parametrize("typed", [str, decomposed])
@pytest.mark.parametrize(
    "pattern",
    ["données/thé.txt", "données\\th?.txt", "*\\thé.txt", "DONNÉES", "donn*\\", "**\\*é.*"],
)
def test_paths_as_other_systems_write_them(tmp_path, stored, typed, pattern):
    folder_with(tmp_path, stored("données/thé.txt"))
    assert found([typed(pattern)], tmp_path) == [stored("thé.txt")]


def test_a_study_from_another_system(tmp_path):
    folder_with(tmp_path, decomposed("Données/thé.tsv"))
    study = tmp_path / "study.toml"
    study.write_bytes("[corpus.c.tables]\r\nt = 'données\\Thé.tsv'\r\n".encode("utf-8-sig"))
    assert read_study(study).corpora["c"].tables["t"].source.is_file()
    hints = {"'Q:\\data\\a.tsv'": "no drive Q:", '"data\\table.tsv"': "Write paths with /"}
    for section in ["[corpus.c.tables]\nt", "[corpus.c]\nfiles"]:
        for written, hint in hints.items():
            study.write_text(f"{section} = {written}")
            with pytest.raises(InputError, match=hint):
                read_study(study)


def test_a_pattern_tells_of_the_files_that_only_windows_would_match(tmp_path, monkeypatch):
    corpus = open_corpus(["*.txt"], folder_with(tmp_path, "a.txt", "B.TXT"), format="text")
    assert len(corpus.files) == 1
    assert corpus.notes[0].endswith("as Windows does, in any case): B.TXT.")
    monkeypatch.setattr(
        fnmatch, "fnmatch", lambda *both: fnmatch.fnmatchcase(*map(str.lower, both))
    )
    assert found(["*.txt"], tmp_path) == ["B.TXT", "a.txt"]


def test_files_come_in_the_same_order_everywhere(tmp_path):
    folder_with(tmp_path, decomposed("é.txt"), "f.txt")
    assert found(["."], tmp_path) == ["f.txt", decomposed("é.txt")]


def test_two_spellings_of_one_name_count_once(tmp_path):
    os.link(folder_with(tmp_path, "a.txt") / "a.txt", tmp_path / "A.txt")  # as if case were ignored
    assert found(["a.txt", "A.txt"], tmp_path) == ["a.txt"]


@pytest.mark.parametrize("inode", [0, 1])
def test_a_share_without_inodes_loses_no_file(tmp_path, monkeypatch, inode):
    folder_with(tmp_path, "a.txt", "b.txt", "more/a.txt")
    real = Path.stat

    def without_inode(path, **options):
        mode, _, *rest = real(path, **options)
        return os.stat_result([mode, inode, *rest])

    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", without_inode)
        assert found([".", "a.txt"], tmp_path) == ["a.txt", "b.txt", "a.txt"]


def test_no_reader_depends_on_the_default_encoding(tmp_path):
    files = {
        "a.txt": "thé chaud\n",
        "a.tsv": "node\tcollocate\tf\nthé\tchaud\t1\n",
        "log.tsv": "node\tcollocate\ttp\tqueue\nthé\tchaud\ttrue\tlist\n",
        "study.toml": "nodes = ['thé']\n[gold]\ng = 'log.tsv'\n"
        "[corpus.c]\nfiles = 'a.txt'\ntables = { t = 'a.tsv' }\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    script = (
        "import colloc_tui, warnings\n"
        "warnings.filterwarnings('error', category=EncodingWarning, module='colloc_tui')\n"
        "colloc_tui.build('study.toml', 'results')"
    )
    command = [sys.executable, "-X", "warn_default_encoding", "-c", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
