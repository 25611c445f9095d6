"""MARLIN (Nahm, Bilenko and Mooney, 2002)."""
