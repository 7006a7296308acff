# A quarter of the MC88200's cache, which the array of studies/deep.yaml fills.
from: mpc565
caches:
  dcache: {size: 4K, line: 16, ways: 4, write: back}
