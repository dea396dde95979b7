#lang racket/base
;; Measures a game tree without knowing its data definition.

(require fairmark)

(provide growth)

(stateless!)

;; However a position is stored, one more stick multiplies the tree's size by about 1.84, since
;; each position has three successors. A builder that only stores the count gives 1.
(define (growth sticks)
  (define (size-for count)
    (shown! (format "(build-game-tree ~a)" count))
    (size ((student 'build-game-tree) count)))
  (define sizes (map size-for (list sticks (add1 sticks))))
  (shown! (format "The size of (build-game-tree ~a) divided by that of (build-game-tree ~a)"
                  (add1 sticks) sticks))
  (/ (round (* 100 (/ (cadr sizes) (car sizes)))) 100))

;; Shared subtrees count once for each place that they are in.
(define (size tree)
  (define known (make-hasheq))
  (let count ([value tree])
    (cond [(procedure? value)
           (undecided "The game tree holds functions, so its size cannot be measured.")]
          [(hash-ref known value #f)]
          [else (hash-set! known value 1)
                (let ([total (add1 (apply + (map count (parts-of value))))])
                  (hash-set! known value total)
                  total)])))
