#lang racket/base
;; One way of writing binary trees as Racket data, with conversions both ways. The plain tree's
;; left is the representation's first hole, whichever side the student takes that to be.

(require racket/list
         "plain-tree.rkt"
         "template.rkt")

(provide (struct-out variant)
         (struct-out representation)
         encode
         decode
         bare)

;; `formulas` has, for each slot, a function from a plain tree to the number that goes there.
(struct variant (template formulas))

;; `leaf` is a variant for nodes without children, or #f. `leaves-optional?` says that such nodes
;; are written with `node` too. `wrapper` is a variant around a whole tree, or #f. `names` has the
;; field names on the way to each hole.
(struct representation (empty node leaf leaves-optional? wrapper names))

(define (bare this)
  (struct-copy representation this [wrapper #f]))

(define (encode this whole)
  (define (build kind plain . subtrees)
    (fill (variant-template kind) subtrees
          (map (λ (formula) (formula plain)) (variant-formulas kind))))
  (define leaf (and (not (representation-leaves-optional? this)) (representation-leaf this)))
  (define root
    (let convert ([plain whole])
      (cond [(not plain) (representation-empty this)]
            [(intruder? plain) (intruder-value plain)]
            [(and leaf (not (tree-left plain)) (not (tree-right plain))) (build leaf plain)]
            [else (build (representation-node this) plain
                         (convert (tree-left plain))
                         (convert (tree-right plain)))])))
  (if (representation-wrapper this) (build (representation-wrapper this) whole root) root))

;; More than this, and the data is taken to be circular.
(define most-nodes 1000000)

;; The plain tree, or 'not-a-tree. Cached summaries are not checked.
(define (decode this data)
  (define nodes 0)
  (define (parts-by kind data) (and kind (take-apart (variant-template kind) data)))
  (define (value-in kind parts holes)
    (vector-ref parts (+ holes (index-of (variant-formulas kind) tree-value eq?))))
  (define-values (node leaf) (values (representation-node this) (representation-leaf this)))
  (let/ec give-up
    (define (convert data)
      (cond [(same-data? (representation-empty this) data) #f]
            [(> nodes most-nodes) (give-up 'not-a-tree)]
            [(parts-by node data)
             => (λ (parts)
                  (set! nodes (add1 nodes))
                  (plain-node (value-in node parts 2)
                              (convert (vector-ref parts 0))
                              (convert (vector-ref parts 1))))]
            [(parts-by leaf data) => (λ (parts) (plain-node (value-in leaf parts 0)))]
            [else (give-up 'not-a-tree)]))
    (cond [(not (representation-wrapper this)) (convert data)]
          [(parts-by (representation-wrapper this) data)
           => (λ (parts) (convert (vector-ref parts 0)))]
          [else 'not-a-tree])))
