#lang racket/base
;; Measures a game tree without knowing its data definition.

(require racket/promise
         fairmark)

(provide growth)

(stateless!)

;; However a position is stored, one more stick multiplies the tree's size by about 1.84, since
;; each position has three successors. A builder that only stores the count gives 1.
(define (growth sticks)
  (define (tree-for count)
    (shown! (format "(build-game-tree ~a)" count))
    ((student 'build-game-tree) count))
  (define trees (map tree-for (list sticks (add1 sticks))))
  (shown! (format "The size of (build-game-tree ~a) divided by that of (build-game-tree ~a)"
                  (add1 sticks) sticks))
  (define closed #f)
  (define (note-closed! value) (set! closed value) '())
  (define in-sight (ratio trees note-closed!))
  (if (or (not closed) (as-the-game? in-sight))
      in-sight
      (let ([opened (attempt (λ () (ratio trees put-off)) #:steps 5000000)])
        (if (and (not (failed? opened)) (as-the-game? opened))
            opened
            (undecided (format "The game tree holds ~a, so its size cannot be measured."
                               (if (procedure? closed) "functions" "objects or promises")))))))

(define (as-the-game? ratio)
  (<= 1.8 ratio 1.88))

(define (ratio trees open)
  (define sizes (map (λ (tree) (size tree open)) trees))
  (/ (round (* 100 (/ (cadr sizes) (car sizes)))) 100))

;; A subtree may be put off until it is asked for.
(define (put-off value)
  (cond [(promise? value) (list (force value))]
        [(and (procedure? value) (eqv? (procedure-arity value) 0)) (list (call-student value))]
        [else '()]))

;; Whether a value may hold more than `parts-of` shows.
(define (closed? value)
  (or (promise? value)
      (not (or (shape-of value)
               (for/or ([atom? (list number? symbol? string? boolean? null? char? void?)])
                 (atom? value))))))

;; `open` gives the parts of a closed value. Shared subtrees count once for each place that they
;; are in.
(define (size tree open)
  (define known (make-hasheq))
  (let count ([value tree])
    (cond [(hash-ref known value #f)]
          [else (hash-set! known value 1)
                (let* ([parts (if (closed? value) (open value) (parts-of value))]
                       [total (add1 (apply + (map count parts)))])
                  (hash-set! known value total)
                  total)])))
