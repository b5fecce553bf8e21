#!lua
-- Does nothing. The line above makes Redis refuse it whenever it would refuse an append: out of
-- memory, on a replica, or with a disk that fails.
return 1
