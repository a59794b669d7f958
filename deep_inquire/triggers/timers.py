"""The system's own timer, calling `watch run`, for people who keep no server."""

import plistlib
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.sax.saxutils import escape

from deep_inquire.errors import RunError
from deep_inquire.store.files import write_whole

System = Literal["systemd", "launchd", "windows"]

_NAME = "deep-inquire-watch"
_ABOUT = "Run Deep Inquire's watches"


@dataclass(frozen=True)
class Timer:
    files: dict[Path, str]
    commands: tuple[tuple[str, ...], ...]  # that turn it on
    removal: str
    encoding: str = "utf-8"
    replaces: tuple[str, ...] = ()  # a command that turns an earlier one off, and fails if none is

    def install(self) -> None:
        try:
            for path, text in self.files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, text.encode(self.encoding))
            if self.replaces:
                subprocess.run(self.replaces, capture_output=True, check=False)
            for command in self.commands:
                subprocess.run(
                    command, capture_output=True, text=True, errors="replace", check=True
                )
        except OSError as error:
            raise RunError(f"Cannot install the timer: {error}.") from error
        except subprocess.CalledProcessError as error:
            said = (error.stderr or error.stdout).strip() or f"exit code {error.returncode}"
            raise RunError(f"`{' '.join(error.cmd)}` failed: {said}") from error


def this_system() -> System:
    systems: dict[str, System] = {"darwin": "launchd", "win32": "windows"}
    return systems.get(sys.platform, "systemd")


def make_timer(system: System, home: Path, minutes: int) -> Timer:
    """It runs in today's working folder, to find the same .env files. It holds no key."""
    command = [sys.executable, "-m", "deep_inquire", "watch", "run", "--home", str(home)]
    maker = {"systemd": _systemd, "launchd": _launchd, "windows": _windows}[system]
    return maker(command, home, minutes)


def _systemd(command: list[str], home: Path, minutes: int) -> Timer:
    def quoted(word: str) -> str:
        for sign, escaped in (("\\", "\\\\"), ('"', '\\"'), ("%", "%%"), ("$", "$$")):
            word = word.replace(sign, escaped)
        return f'"{word}"'

    folder = Path.home() / ".config/systemd/user"
    service = (
        f"[Unit]\nDescription={_ABOUT}\n\n[Service]\nType=oneshot\n"
        f"WorkingDirectory={str(Path.cwd()).replace('%', '%%')}\n"
        f"ExecStart={' '.join(map(quoted, command))}\n"
    )
    timer = (
        f"[Unit]\nDescription={_ABOUT}\n\n[Timer]\nOnCalendar=*:0/{minutes}\nAccuracySec=1s\n"
        "Persistent=true\n\n[Install]\nWantedBy=timers.target\n"
    )
    return Timer(
        {folder / f"{_NAME}.service": service, folder / f"{_NAME}.timer": timer},
        (
            ("systemctl", "--user", "daemon-reload"),
            ("systemctl", "--user", "enable", "--now", f"{_NAME}.timer"),
        ),
        f"systemctl --user disable --now {_NAME}.timer",
    )


def _launchd(command: list[str], home: Path, minutes: int) -> Timer:
    path = Path.home() / f"Library/LaunchAgents/{_NAME}.plist"
    job = {
        "Label": _NAME,
        "ProgramArguments": command,
        "WorkingDirectory": str(Path.cwd()),
        # Unlike StartInterval, this makes up for a start that was missed during sleep.
        "StartCalendarInterval": [{"Minute": minute} for minute in range(0, 60, minutes)],
        "StandardErrorPath": str(home / "watch.log"),
    }
    return Timer(
        {path: plistlib.dumps(job).decode()},
        (("launchctl", "load", "-w", str(path)),),
        f"launchctl unload -w '{path}'",
        replaces=("launchctl", "unload", str(path)),
    )


def _windows(command: list[str], home: Path, minutes: int) -> Timer:
    path = home / f"{_NAME}.xml"
    windowless = Path(command[0]).with_name("pythonw.exe")
    task = f"""<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>{_ABOUT}</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>{escape(str(windowless) if windowless.exists() else command[0])}</Command>
      <Arguments>{escape(subprocess.list2cmdline(command[1:]))}</Arguments>
      <WorkingDirectory>{escape(str(Path.cwd()))}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
"""
    return Timer(
        {path: task},
        (("schtasks", "/Create", "/F", "/TN", _NAME, "/XML", str(path)),),
        f"schtasks /Delete /F /TN {_NAME}",
        encoding="utf-16",
    )
