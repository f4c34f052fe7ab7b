"""From a query to ranked photos (Chen, Oakes and Tait, section 2, and its limits in section 5)."""
