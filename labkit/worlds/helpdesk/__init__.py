"""The company helpdesk of Labs 0-3: an IT agent, a meeting agent, an FAQ and tickets."""
