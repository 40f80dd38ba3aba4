"""Replace the file system with a small read-only one that holds a view, and give each child room to write."""

import os
import re
from pathlib import Path

from grader.sandbox import kernel, limits
from grader.sandbox.visible_paths import DEVICES, VisiblePaths

ROOT, PROC = Path("/"), Path("/proc")
WRITABLE = (Path("/tmp"), Path("/dev/shm"))
_ETC = {
    "hosts": "127.0.0.1 localhost\n",
    "nsswitch.conf": "hosts: files\npasswd: files\ngroup: files\n",
    "passwd": "student:x:65534:65534::/tmp:/bin/sh\n",
    "group": "student:x:65534:\n",
}
_PIVOT_ROOT = {"x86_64": 155, "aarch64": 41, "riscv64": 41, "ppc64le": 203, "s390x": 217}


def move_into(view: VisiblePaths, stage: Path) -> None:
    """Build the tree on `stage`, an empty folder, and make it this mount namespace's root."""

    def staged(path: Path) -> Path:
        return stage / path.relative_to(ROOT)

    kernel.call("mount", None, ROOT, None, kernel.RECURSIVE | kernel.PRIVATE, None)
    kernel.mount("tmpfs", stage, options="mode=755")
    for folder in (*WRITABLE, PROC, Path("/etc")):
        staged(folder).mkdir(parents=True)
    for name, text in _ETC.items():
        (stage / "etc" / name).write_text(text, encoding="ascii")
    for path, is_shown in [*view.layers(), *((device, True) for device in DEVICES)]:
        if is_shown:
            kernel.bind(path, staged(path))
        elif path.is_dir():
            kernel.mount("tmpfs", staged(path), options="mode=755")
        else:
            kernel.bind(Path(os.devnull), staged(path))
    links = {link: link.readlink() for path in view.shown for link in _links_to(path)}
    links[Path("/dev/fd")] = Path("/proc/self/fd")
    links |= {Path(f"/dev/std{name}"): Path(f"fd/{at}") for at, name in enumerate(("in", "out", "err"))}
    for link, target in links.items():
        if not staged(link).is_symlink():
            staged(link).parent.mkdir(parents=True, exist_ok=True)
            staged(link).symlink_to(target)
    kernel.mount("proc", staged(PROC), kernel.NO_EXEC)
    _pivot(stage)
    _freeze()


def _links_to(path: Path) -> list[Path]:
    """Every symbolic link that is followed on the way to `path`."""
    links = []
    for step in (path, *path.parents):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            links += [link, *_links_to(link.parent / link.readlink())]
    return links


def _pivot(stage: Path) -> None:
    if (machine := os.uname().machine) not in _PIVOT_ROOT:
        raise OSError(f"pivot_root is not known for {machine}")
    os.chdir(stage)
    kernel.call("syscall", _PIVOT_ROOT[machine], b".", b".")
    kernel.call("umount2", b".", kernel.DETACH)
    os.chdir(ROOT)


def _freeze() -> None:
    for line in (PROC / "self/mountinfo").read_bytes().splitlines():
        name = re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), line.split(b" ")[4])
        path = Path(os.fsdecode(name))
        # A mount that a hidden folder covers is still listed.
        if path != PROC and os.access(path, os.F_OK) and _is_mount(path):
            # The kernel refuses to lift a flag that the mount came with.
            kept = os.statvfs(path).f_flag & (kernel.NO_DEV | kernel.NO_EXEC)
            flags = kernel.REMOUNT | kernel.BIND | kernel.READ_ONLY | kernel.NO_SUID | kept
            kernel.call("mount", None, path, None, flags, None)


def _is_mount(path: Path) -> bool:
    def mount_id(place: Path) -> list[str]:
        opened = os.open(place, os.O_PATH)
        details = (PROC / f"self/fdinfo/{opened}").read_text(encoding="ascii")
        os.close(opened)
        return re.findall(r"mnt_id:\s*(\d+)", details)

    return path == ROOT or mount_id(path) != mount_id(path.parent)


def mount_scratch() -> None:
    """In a child's own mount namespace: its own processes, and empty folders in memory to write in."""
    kernel.mount("proc", PROC, kernel.NO_EXEC | kernel.READ_ONLY)
    for folder in WRITABLE:
        # Python itself may be installed under /tmp. The working directory keeps hold of what gets covered.
        os.chdir(folder)
        kernel.mount("tmpfs", folder, options=f"size={limits.DISK},nr_inodes={limits.FILES},mode=1777")
        for entry in Path().iterdir():
            if entry.is_symlink():
                (folder / entry).symlink_to(entry.readlink())
            else:
                kernel.bind(entry, folder / entry)
