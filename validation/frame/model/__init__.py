"""From boxes to a structural model: members, contacts, roles, surfaces, loads and joints."""
