import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .cases import cases
from .program import source, table

parser = argparse.ArgumentParser("scripts/measure", description="Predicted beside measured, on an NVIDIA GPU.")
parser.add_argument("--all", action="store_true", help="list the seeded cases that agree too")
options = parser.parse_args()
nvcc = shutil.which("nvcc") or sys.exit(
    "nvcc is missing. Install the CUDA toolkit, or put its bin folder on PATH."
)
arch = "native" if shutil.which("nvidia-smi") else "sm_90"  # the first to have every instruction
chosen = cases()
with TemporaryDirectory() as folder:
    Path(folder, "measure.cu").write_text(source(chosen), "utf-8")
    if subprocess.run(
        [nvcc, "-O2", "-std=c++17", f"-arch={arch}", "measure.cu", "-o", "measure"], cwd=folder
    ).returncode:
        sys.exit("nvcc could not build the program; its message is above.")
    print(f"Compiled {len(chosen)} cases for -arch={arch}.", flush=True)
    done = subprocess.run([Path(folder, "measure")], capture_output=True, text=True)
if done.returncode and not done.stdout:
    print(f"The program did not run, so nothing was measured. It found no usable GPU: {done.stderr.strip()}")
    sys.exit()
if done.returncode:
    sys.exit(f"The program failed on {done.stdout.splitlines()[0]}: {done.stderr.strip()}")
report, agrees = table(chosen, done.stdout, options.all)
print(report)
sys.exit(not agrees)
