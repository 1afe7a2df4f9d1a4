"""Reading in other processes, on this computer or on a cluster."""
