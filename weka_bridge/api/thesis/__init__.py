"""Patra and Prasad's thesis (NIT Rourkela, 2013): its study, its figures and its claims."""
