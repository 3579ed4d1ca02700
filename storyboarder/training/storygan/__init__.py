"""Trains, exports and measures StoryGAN (Li et al., CVPR 2019)."""
