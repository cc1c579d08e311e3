"""Floods: thousands of texts from one generator, which differ only in noise or in template slots.

Such texts share every feature with thousands of others yet may never match, which takes quadratic
time in any exact join and yields thousands of clusters. A flood is therefore detected in a sample
of the dump, and its members form one cluster without being joined.
"""
