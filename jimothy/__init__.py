import board.old_names  # so that earlier releases' names work from the first import
