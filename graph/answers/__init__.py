"""The parts that all answers share: pages, options, evidence and advice."""
