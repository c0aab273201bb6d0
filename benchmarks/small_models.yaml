# For memory.py: small inputs for every model. Anything that grows with the video shows all the more.
proposals: {detector_size: 320, segmenter_size: 224, max_count: 4}
streams: {patches: 100}
objectness: {patches: 100}
instances: {close_up: {size: 224}}
