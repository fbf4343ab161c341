"""From records to claims: passages, the two readers, and the checks on what they propose."""
