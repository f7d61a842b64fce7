"""Moving a body by one fixed step, with collision and portals."""
