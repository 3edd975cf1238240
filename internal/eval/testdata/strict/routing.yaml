ask: below_threshold
brief: always
