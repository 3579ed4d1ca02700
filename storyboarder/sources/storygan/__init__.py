"""The `storygan` source: StoryGAN (Li et al., CVPR 2019) on ONNX Runtime."""
