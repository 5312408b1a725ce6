target_link_options(test_line_model PRIVATE -Wl,--wrap=onnx_model_run,--wrap=model_output_clear)
