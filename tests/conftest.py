import os

os.environ.setdefault("PJRT_NPROC", "1")  # as the command line does
