"""Benchmarks beside peers. `docs/performance.md` has their current figures."""
