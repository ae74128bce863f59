import os

os.environ.setdefault("PJRT_NPROC", "1")  # as the command line does
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests have a process for each core
