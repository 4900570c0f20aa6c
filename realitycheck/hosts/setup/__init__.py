"""What init, uninstall and doctor do alike for every host."""
