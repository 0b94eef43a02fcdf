"""Rules that put right the grammar around forced terms."""
