"""What every layer needs: errors, files, limits, keys, processes and the network."""
