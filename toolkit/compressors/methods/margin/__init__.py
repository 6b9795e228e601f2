"""What the Markov Logic networks and McDonald's model share: online max-margin learning."""
