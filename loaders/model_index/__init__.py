"""model-index, as OpenMMLab metafiles and Hugging Face model cards write it."""
