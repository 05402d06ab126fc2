# Cheap tables of five men: two and three like pieces, both rule sets, and with a pawn, one king outer and one inner.
if(TARGET answers_tests)
  set(five_men ${PROJECT_BINARY_DIR}/test-tables/five-men)
  foreach(case "duck;KBBvKN;KNNNvK" "orthodox;KBBvKN;KNNvKP")
    list(GET case 0 rules)
    add_test(NAME five_men_${rules} COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-expected --ducktb $<TARGET_FILE:ducktb>
                                            --dir ${five_men} --rules ${case})
    set_tests_properties(five_men_${rules} PROPERTIES COST 50)
  endforeach()
endif()
