"""The DAVIS measures: region similarity J, boundary accuracy F and temporal stability T."""
