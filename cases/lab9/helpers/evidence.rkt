#lang racket/base
;; Chooses the representation that a student means. Examples come from their `random-bst`, else
;; from their constants and tests. Any one of these may be wrong, so each is held against the
;; others and against what their functions accept.

(require racket/list
         fairmark
         "infer.rkt"
         "plain-tree.rkt"
         "representation.rkt"
         "template.rkt")

(provide representation-for
         representation-of-results
         first-is-left?
         numbers-are-leaves?
         vouched-for?)

(define consumers '(bst? height balance))

(define (successes thunks)
  (filter-not failed? (for/list ([thunk thunks] [seed (in-naturals 1)]) (attempt thunk #:seed seed))))

(define drawn
  (per-case (λ () (successes (for/list ([size '(14 9 5 3 2 1)])
                               (λ () ((student 'random-bst) size 1000)))))))

;; What `random-bst` built is left out of these, or it would be its own witness.
(define constants
  (per-case (λ () (successes (for/list ([name (student-constants #:without 'random-bst)])
                               (λ () (student name)))))))

(define (given-to functions)
  (successes (append-map (λ (name) (student-examples name #:without 'random-bst)) functions)))

(define examples (per-case (λ () (append (constants) (given-to consumers)))))

;; Tests of `bst?` hold things that are no trees on purpose.
(define meant-as-trees (per-case (λ () (append (constants) (given-to '(height balance))))))

(define from-random-bst
  (per-case (λ () (with-bare-forms (infer-representations (drawn) #:seeds 1)))))

(define from-examples
  (per-case (λ () (with-bare-forms (infer-representations (examples))))))

;; Some functions may take the wrapped tree, and others what is inside.
(define (with-bare-forms found)
  (append found (map bare (filter representation-wrapper found))))

;; ---- What the student's functions make of a representation

(define single (plain-node 2))
(define full (plain-node 2 (plain-node 1) (plain-node 3)))
(define chain (plain-node 3 (plain-node 2 (plain-node 1) #f) #f))
(define jumbled (plain-node 1 (plain-node 2) (plain-node 3)))

;; What the function gives for each tree, or #f if it fails on any.
(define (answers function way . trees)
  (define result
    (attempt (λ () (for/list ([plain trees]) ((student function) (encode way plain))))))
  (and (not (failed? result)) result))

;; Whether the function tells trees apart, which it can only do by looking inside them.
(define (understands? function way)
  (case function
    [(bst?)
     (and (member (answers function way full (mirror full) jumbled) '((#t #f #f) (#f #t #f))) #t)]
    [else
     (define found
       (answers function way (if (eq? function 'height) single full) chain (mirror chain)))
     (and found (andmap real? found) (< (first found) (min (second found) (third found))))]))

(define (understood? way)
  (ormap (λ (function) (understands? function way)) consumers))

;; Whether the student's own `bst?`, which does refuse some things, takes this for a tree.
(define (vouched-for? data)
  (equal? (attempt (λ () (map (student 'bst?) (list data "not a tree"))) #:steps 5000000) '(#t #f)))

;; Whether `bst?` holds a bare number against its parent's value, which no slip would make it do.
(define (numbers-are-leaves? way)
  (define (over left right) (plain-node 2 (intruder left) (intruder right)))
  (and (member (answers 'bst? way (over 1 3) (over 3 1)) '((#t #f) (#f #t))) #t))

;; Whether the function would read these trees if only they ended in another empty tree.
(define (wants-another-empty? function way)
  (and (not (understands? function way))
       (for/or ([other (list* '() #f (filter could-be-empty? (examples)))])
         (understands? function (struct-copy representation way [empty other])))))

;; ---- What else speaks for a representation

(define (trees-among way data)
  (filter tree? (map (λ (datum) (decode way datum)) data)))

;; Where a list's tail is taken for a subtree, any flat list passes for a tree.
(define (exemplified? way)
  (and (not (ormap (λ (path) (eq? (last path) 'rest)) (representation-names way)))
       (pair? (trees-among way (meant-as-trees)))))

;; Whether `random-bst` gives what can only be trees: they nest on both sides, as no flat list
;; does, or they nest in fields that are named for the sides.
(define (plainly-trees? way)
  (define trees (trees-among way (drawn)))
  (define (nests? side)
    (define (within? this)
      (and this
           (or (> (size-of (side this)) 1) (within? (tree-left this)) (within? (tree-right this)))))
    (ormap within? trees))
  (if (side-by-names way)
      (or (nests? tree-left) (nests? tree-right))
      (and (nests? tree-left) (nests? tree-right))))

(define (supported? way)
  (or (understood? way)
      (exemplified? way)
      (and (plainly-trees? way)
           (not (ormap (λ (function) (wants-another-empty? function way)) consumers)))))

;; A `height` may take anything but a node for empty, and so cannot vouch for the empty tree.
(define (empty-in-doubt? function way)
  (and (not (understands? function way))
       (not (exemplified? way))
       (or (wants-another-empty? function way)
           (and (eq? function 'bst?)
                (not (plainly-trees? way))
                (equal? (answers function way #f) '(#f))))))

;; Every node of a test tree gets the same label, which the student's code may have reason to refuse.
(define (labels-in-doubt? function way)
  (and (template-labelled? (variant-template (representation-node way)))
       (not (ormap values (or (answers function way full (mirror full)) '())))))

;; ---- Choosing

;; A broken `random-bst` gives data that fits some guess, and a game tree among the constants can
;; look like a binary tree, so both need support.
(define (credible)
  (append (filter supported? (from-random-bst))
          (filter (λ (way) (or (understood? way) (side-by-names way))) (from-examples))))

;; A student may well have one type for binary trees and another for search trees.
(define (representation-for function)
  (define (merit way)
    (+ (if (understands? function way) 4 0)
       (if (answers function way full) 2 0)
       (if (understood? way) 1 0)))
  (or (findf (λ (way) (understands? function way)) (from-random-bst))
      (let* ([ways (credible)] [best (if (pair? ways) (argmax merit ways) (give-up))])
        (when (empty-in-doubt? function best)
          (undecided (format "The empty tree could not be inferred: it seems to be ~a, but not to ~a."
                             (show (representation-empty best) 200) function)))
        (when (labels-in-doubt? function best)
          (undecided (format "The nodes' labels could not be inferred: ~a refuses ~a."
                             function (show (encode best full) 200))))
        best)))

;; What `random-bst` ought to return: its own kind of tree, unless the rest of the file only
;; knows another.
(define (representation-of-results)
  (or (findf understood? (from-random-bst))
      (let ([ways (credible)])
        (or (findf understood? ways) (if (pair? ways) (car ways) (give-up))))))

(define (give-up)
  (undecided
   (format "The data definition of a binary tree could not be inferred: ~a, and ~a."
           (cond [(not (student-defines? 'random-bst)) "there is no random-bst"]
                 [(null? (drawn)) "random-bst gives no result"]
                 [else (format "random-bst returns data such as ~a, which ~a"
                               (show (list-ref (drawn) (quotient (length (drawn)) 2)) 200)
                               (if (null? (from-random-bst))
                                   "fits no known kind of tree"
                                   "nothing else in the file takes for a tree"))])
           "no constant or test holds a tree that bst?, height or balance can read")))

;; ---- Which subtree holds the smaller values

;; Each witness says 1 for the first, -1 for the second, or #f.
(define (side-by-names way)
  (define (named? pattern path)
    (ormap (λ (name) (and (string? name) (regexp-match? pattern (string-downcase name)))) path))
  (define (left? path)
    (named? #px"left|^(l|lt|lft|lo|low|lower|less|lesser|small|smaller|lhs)(-|$)" path))
  (define (right? path)
    (named? #px"right|^(r|rt|rgt|hi|high|higher|more|greater|big|bigger|larger|rhs)(-|$)" path))
  (define-values (one other) (apply values (representation-names way)))
  (cond [(and (left? one) (right? other)) 1]
        [(and (right? one) (left? other)) -1]
        [else #f]))

(define (side-by-order way examples)
  (define lean
    (for*/sum ([data examples] [plain (in-value (decode way data))] #:when (tree? plain))
      (define numbers (in-order plain))
      (* (length numbers)
         (- (if (ascending? numbers) 1 0) (if (ascending? (reverse numbers)) 1 0)))))
  (and (not (zero? lean)) (if (positive? lean) 1 -1)))

(define (side-by-test way)
  (case (answers 'bst? way full (mirror full))
    [((#t #f)) 1]
    [((#f #t)) -1]
    [else #f]))

;; By majority, so that one function with its sides swapped does not condemn another.
(define (first-is-left? way)
  (define names (side-by-names way))
  (define votes (filter values (list names (side-by-test way) (side-by-order way (drawn)))))
  (define lean
    (if (>= (abs (apply + votes)) 2)
        (apply + votes)
        (apply + (or (side-by-order way (constants)) 0) votes)))
  (positive? (if (zero? lean) (or names 1) lean)))
