# The job scripts find each other, and the program in bin/, from their own folder.
install(PROGRAMS ${CMAKE_CURRENT_LIST_DIR}/run-jobs ${CMAKE_CURRENT_LIST_DIR}/submit-slurm
                 ${CMAKE_CURRENT_LIST_DIR}/slurm_job.sh DESTINATION libexec/ducktb)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/jobs.py ${CMAKE_CURRENT_LIST_DIR}/slurm_queue.py DESTINATION libexec/ducktb)
foreach(script run-jobs submit-slurm)
  set(link ${CMAKE_CURRENT_BINARY_DIR}/ducktb-${script})
  file(CREATE_LINK ../libexec/ducktb/${script} ${link} SYMBOLIC)
  install(FILES ${link} DESTINATION bin)
endforeach()
