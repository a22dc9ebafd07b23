"""What can be measured in one recording: power, endpoints, pitch and cepstra."""
