#!lua flags=no-writes
return count_running()
