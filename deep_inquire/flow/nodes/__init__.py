"""Each node: its ports, and the worker behind them. The packages in agents/ start these."""
