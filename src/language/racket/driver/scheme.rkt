;; The language of a file that names none and changes pairs: R5RS, with what most Schemes add.
(module scheme '#%kernel
  (#%require r5rs
             (only racket/base add1 error random sub1 unless void when)
             (only racket/bool false true)
             (rename racket/base nil null))
  (#%provide (all-from r5rs) add1 error false nil random sub1 true unless void when))
