#lang racket/base
;; Binary trees in the grader's own terms. The empty tree is #f.

(provide tree? tree-value tree-left tree-right
         (struct-out intruder)
         plain-node
         size-of
         levels-of
         mirror
         in-order
         ascending?
         summaries)

(struct tree (value left right size levels))

;; Something that is not a tree, standing where a subtree should.
(struct intruder (value))

(define (plain-node value [left #f] [right #f])
  (tree value left right
        (+ 1 (size-of left) (size-of right))
        (+ 1 (max (levels-of left) (levels-of right)))))

(define (size-of this) (if (tree? this) (tree-size this) 0))
(define (levels-of this) (if (tree? this) (tree-levels this) 0))

(define (mirror this)
  (if (tree? this)
      (plain-node (tree-value this) (mirror (tree-right this)) (mirror (tree-left this)))
      this))

(define (in-order this [after '()])
  (if (tree? this)
      (in-order (tree-left this) (cons (tree-value this) (in-order (tree-right this) after)))
      after))

;; Equal values may lie on either side.
(define (ascending? numbers)
  (or (null? numbers)
      (for/and ([one (in-list numbers)] [next (in-list (cdr numbers))]) (<= one next))))

(define (folding combine)
  (define known (make-weak-hasheq))
  (define (fold this)
    (hash-ref! known this
               (λ () (apply combine
                            (if (real? (tree-value this)) (tree-value this) 0)
                            (map fold (filter tree? (list (tree-left this) (tree-right this))))))))
  (λ (this) (if this (fold this) 0)))

(define ((of-children combine measure) this)
  (if this (combine (measure (tree-left this)) (measure (tree-right this))) 0))

;; What a student might keep in a node to save computing it again.
(define summaries
  (list size-of
        levels-of
        (λ (this) (sub1 (levels-of this)))
        (of-children (λ (left right) left) size-of)
        (of-children (λ (left right) right) size-of)
        (of-children + size-of)
        (of-children - levels-of)
        (of-children (λ (left right) (- right left)) levels-of)
        (folding min)
        (folding max)
        (folding +)))
