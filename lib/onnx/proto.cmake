# The C form of ONNX's file format, from the onnx.proto that the system has.
find_program(PROTOC_C protoc-c REQUIRED)
find_file(ONNX_PROTO onnx/onnx.proto REQUIRED)
get_filename_component(proto_folder ${ONNX_PROTO} DIRECTORY)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Made while configuring, so that linters find the header in a tree that has not been built.
if(${ONNX_PROTO} IS_NEWER_THAN ${generated}/onnx.pb-c.c)
    execute_process(COMMAND ${PROTOC_C} --proto_path=${proto_folder} --c_out=${generated} ${ONNX_PROTO}
        RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "protoc-c could not compile ${ONNX_PROTO}")
    endif()
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ONNX_PROTO})
target_sources(objects PRIVATE ${generated}/onnx.pb-c.c)
target_include_directories(objects SYSTEM PUBLIC ${generated})
