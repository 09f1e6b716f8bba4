find_package(BISON 3.6 REQUIRED)
find_package(FLEX 2.6 REQUIRED)

bison_target(grammar grammar.y ${CMAKE_CURRENT_BINARY_DIR}/grammar.c
             DEFINES_FILE ${CMAKE_CURRENT_BINARY_DIR}/grammar.h COMPILE_FLAGS -Wall)
flex_target(lexer lexer.l ${CMAKE_CURRENT_BINARY_DIR}/lexer.c)
add_flex_bison_dependency(lexer grammar)

add_library(gpucc_pragmas STATIC directive.c openacc.c openmp.c recognize.c rules.c standards.c
    ${BISON_grammar_OUTPUTS} ${FLEX_lexer_OUTPUTS})
target_include_directories(gpucc_pragmas PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/.. PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gpucc_pragmas PUBLIC gpucc_support)
# Flex's scanner takes a semantic value that our tokens do not have.
set_source_files_properties(${FLEX_lexer_OUTPUTS} PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
