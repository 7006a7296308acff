# The MPC565 with a data cache like the MC88200's, for studies/deep.yaml.
from: mpc565
caches:
  dcache: {size: 16K, line: 16, ways: 4, write: through}
