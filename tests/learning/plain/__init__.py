"""The features in plain NumPy, as twins of the kernels that write them."""
