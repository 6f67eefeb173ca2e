/* The manual's second source file. */
.global helper
helper:
  ret
