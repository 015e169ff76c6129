"""What a sheet says, in each output format. Works out no game value."""
