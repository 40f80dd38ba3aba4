"""The online shop of Labs 4 and 5: products, orders, membership, a policy, and a worker for each side."""
