"""Checks that each way of installing Zole gives a server that plays a deal, off the checkout."""
