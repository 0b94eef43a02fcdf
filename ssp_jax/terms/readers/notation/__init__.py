"""The notation of dictionaries in a table's terms: "to upload", "die Rechnung", "facture (n.f.)"."""
